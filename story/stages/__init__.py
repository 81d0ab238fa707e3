"""The stages of a round. Each module lists its steps and builds their scenes."""
