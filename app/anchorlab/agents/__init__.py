"""The agents that answer messages: scripted ones, and a real model."""
