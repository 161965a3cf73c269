"""Find out why an answer fails, from the student's own code. `cause` puts the steps together."""
