"""How the website looks and behaves."""
