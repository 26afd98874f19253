"""Environments for reinforcement learning, on the engine that plays leagues."""

try:
    from arena.training.all_seats import aec_env
    from arena.training.exporting import export
    from arena.training.one_seat import Env, VectorEnv
except ModuleNotFoundError as error:
    error.add_note(
        "arena.training needs the extra named train: pip install 'pokdeng-arena[train]', or '.[train]'"
    )
    raise

__all__ = ["Env", "VectorEnv", "aec_env", "export"]
