"""From a field to a result: hand-ins, the runner, the play-off and the proof."""
