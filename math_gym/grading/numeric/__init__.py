"""Values of formulas, in exact or ball arithmetic, at a bounded cost."""
