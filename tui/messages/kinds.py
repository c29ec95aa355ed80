MESSAGES = {
    "has_words": ("it says {words}", "含有 {words}"),
}
