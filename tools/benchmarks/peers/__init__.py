"""Other programs as contenders, one to a file."""
