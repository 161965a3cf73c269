"""From a submission to its marks: the plan, the judge, the results and the batch."""
