"""The course: lesson files, the exercises that the engine checks, and the printable worksheet."""
