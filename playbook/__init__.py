"""The policy that every rule, prompt and judge reads, and the words it is written in."""
