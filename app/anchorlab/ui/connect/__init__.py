"""Reaching out of the lab: a phone, a real model, and a surface in a process of its own."""
