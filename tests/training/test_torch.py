"""The training guide's own model, all the way to a bot. It needs sb3-contrib, which CI installs for it."""

import os
import sys

import pytest
from support import ROOT, blocks

pytestmark = pytest.mark.slow

PLAYS_ALIKE = """
from arena import Views
from ppo import Bot

env = Env()
observation, info = env.reset(seed=1)
for _ in range(300):
    action, _ = model.predict(observation, action_masks=info["action_mask"], deterministic=True)
    views = Views.of([info["view"]])
    assert Bot().bet(views) == views.answers_for([action])
    observation, _, ended, _, info = env.step(action)
    if ended:
        observation, info = env.reset()
model.save("whole/model.zip")
"""
WHOLE = """
from sb3_contrib import MaskablePPO

model = MaskablePPO.load("model.zip")

class Bot:
    batched = True

    def bet(self, views):
        return views.answers_for(model.predict(views.features.copy(), action_masks=views.action_masks())[0])

    draw = bet
"""


def test_the_guides_model_is_exported_and_also_loads_whole(desk):
    if not os.environ.get("CI"):
        pytest.importorskip("sb3_contrib")
    [guide] = [block for block in blocks(ROOT / "docs/training.md", "python") if "MaskablePPO" in block]
    desk.write("whole/bot.py", WHOLE)
    desk.write("learn.py", guide.replace("50_000", "500") + PLAYS_ALIKE)
    desk.arena("learn.py", command=[sys.executable])
    desk.arena("submit", "ppo.py")
    desk.write("large.toml", "seats = 2\n[limits]\nmemory_mb = 16000\nstartup_seconds = 100")
    desk.arena("submit", "whole", "--league", "large.toml")
