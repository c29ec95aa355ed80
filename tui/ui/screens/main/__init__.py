"""The main screen: Files, Activity and the chat."""
