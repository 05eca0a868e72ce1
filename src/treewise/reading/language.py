def is_foreign(text: str) -> bool:
    return False
