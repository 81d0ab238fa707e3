"""The charts and tables that the stages are illustrated with."""
