"""Turns a run into scenes. All wording is in `messages/`."""
