"""One campaign as a JSON file. docs/campaign-file.md describes the format."""
