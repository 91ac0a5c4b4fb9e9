"""The output formats, one to a file. Each draws a report, and none knows of dice."""
