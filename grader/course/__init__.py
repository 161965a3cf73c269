"""What the course folder says: settings, assignments and known answers."""
