"""Linear and logistic regression, behind the same trajectory as every other model."""
