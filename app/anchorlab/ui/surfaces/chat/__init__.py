"""The desktop chat, and the conversation parts that the avatar shares with it."""
