"""The tutor's `course` command. Work flows one way: collect, read, run and judge, record, show."""
