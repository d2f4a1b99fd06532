"""Multi-step rolls: start conditions, the open prompt, and applying consequences."""
