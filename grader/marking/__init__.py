"""`course mark`: the page on which tutors mark written answers and settle open marks."""
