"""The students' repository and its website."""
