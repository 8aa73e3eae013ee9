"""The steps from a source to a report and files, and the tables of importers and targets."""
