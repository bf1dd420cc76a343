"""The resolution and communication agents, their critics, and the state machine that runs them."""
