"""Training and fine-tuning. Importing `synsem.training.run` imports torch; `progress` does not."""
