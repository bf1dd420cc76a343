"""The pages that people use. Each module is one router."""
