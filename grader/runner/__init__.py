"""The sandboxed process that holds a student's code, and the pipe to it."""
