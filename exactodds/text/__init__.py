"""Words and files as people type and save them. Nothing in this package knows of dice."""
