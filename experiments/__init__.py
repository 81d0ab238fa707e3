"""Work that a learner asks for and then waits on. It runs in one process beside the server."""
