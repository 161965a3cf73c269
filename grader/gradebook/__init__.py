"""nbgrader's gradebook, and all the SQL. Reading changes nothing."""
