"""The words in which drivers and customers write. Each language is a folder of data files."""
