"""What lets anyone check a result: a seal beforehand, and a file afterwards."""
