"""What will we see next?"""
