"""Has a model earned any authority? The exam asks before it goes live, and the shadow's score asks afterwards."""
