"""The heads-up draw under classic rules with deep stacks, solved exactly, and bots measured against it."""
