"""The stand-in model: it answers as OpenAI and Anthropic do, with words that occur nowhere else."""
