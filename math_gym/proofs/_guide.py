"""The guide to the language that a policy is shown."""

GUIDE = """\
A program checks your proof in exact arithmetic. Write one step to a line; # starts a comment. For the statement

given a, b > 0
given h1: a + b = 2
find largest C
prove 1/a + 1/b >= C

a whole submission is

answer 2
have h2: 1/a >= 2 - a by (a - 1)^2/a
qed by cyc(h2)
witness a = 1, b = 1

Steps. `have name: L >= R by E` holds if E equals the larger side less the smaller, exactly (given equalities are \
applied for you), and E is visibly nonnegative: positive for >, zero for =. `qed by E` does the same for the goal. In \
E, a fact's name stands for its larger side less its smaller. A sign is visible if it follows from numbers, signed \
variables, facts, even powers and roots by sums, products and quotients, or if expanding leaves terms of one sign; in \
that case, and for identities, leave out `by E`. E is not factored for you. Divisors must be visibly \
nonzero, and what is under an even root visibly nonnegative. That is already known of those in the statement.
- Chains, which may span lines: `have h: A = B >= C by E1 >= D by E2`.
- `rest` stands for whatever makes the identity hold, and must have a visible sign: `by h2 + rest`, \
`by (a - 1)^2*rest`, `by h3*rest`.
- `by squaring: E` (or `cubing:`, `power 4:`) has E equal to L^2 - R^2. The larger side must be visibly nonnegative.
- `multiply(h2, h3)` is L2*L3 - R2*R3, and `raise(h2, 3)` is L2^3 - R2^3, for facts or theorems L >= R with R >= 0.
- `let s = a + b + c` and `let f(x) = x/(1 + x)` abbreviate. There are sqrt, cbrt, root(x, n), x^(2/3), abs, max, min.
- cyc(E) sums E over rotations of the variables, sym(E) over permutations, and cycprod(E) multiplies; cyc(E, [a, b]) \
rotates only those. E may hold facts. `h[a=b, b=a]` is the fact h at other values.
- `lemma name: L >= R` starts a subproof, which ends at its own `qed`, as does all that it assumes.
- `case name: a >= 1` assumes that up to its own `qed` or `contradiction by E` (facts that add up to 0 > 0). Then the \
opposite is assumed; go on with another `case`, or with `else name`. abs(x) simplifies once the sign of x is known.
- `wlog a >= b >= c` (symmetric), `wlog a = max(a, b, c)` (cyclic), `wlog a + b + c = 3` (homogeneous).
- `substitute a = y + z, b = z + x, c = x + y where x = (b + c - a)/2, y = ..., z = ...` changes variables. Each new \
one gets the visible sign of its definition.

Theorems stand for their larger side less their smaller, so use them in E like facts. A list is [x, y, z] or cyc(x).
amgm(x, y, z) = x + y + z - 3*cbrt(x*y*z); with weights, amgm([x, y], [2, 1]) = 2*x + y - 3*cbrt(x^2*y)
cauchy([x, y], [u, v]) = (x^2 + y^2)*(u^2 + v^2) - (x*u + y*v)^2
titu([x, y], [u, v]) = x^2/u + y^2/v - (x + y)^2/(u + v)
holder([x, y], [u, v], [p, q]) = (x + y)*(u + v)*(p + q) - (cbrt(x*u*p) + cbrt(y*v*q))^3, for two lists or more
minkowski([x, y], [u, v]) = sqrt(x^2 + y^2) + sqrt(u^2 + v^2) - sqrt((x + u)^2 + (y + v)^2)
jensen(p, [x, y], [u, v]) = u*x^p + v*y^p - (u + v)*((u*x + v*y)/(u + v))^p, negated if 0 < p < 1; weights are optional
powermean(p, q, [x, y]) = ((x^p + y^p)/2)^(1/p) - ((x^q + y^q)/2)^(1/q), for p > q
schur(x, y, z, r) = x^r*(x - y)*(x - z) + y^r*(y - z)*(y - x) + z^r*(z - x)*(z - y)
chebyshev([x, y], [u, v]) = 2*(x*u + y*v) - (x + y)*(u + v), negated if the lists are sorted oppositely
rearrange([x, y], [u, v], [v, u]) = x*u + y*v - (x*v + y*u), negated likewise

Answers. For `find`, give `answer` with the constant, prove the inequality with it, and give a `witness`: a point \
where it is tight and a better constant fails, or a curve, as in `witness a = t, b = 2 - t as t -> 0` \
(or `-> infinity`), \
which meets the hypotheses exactly. It gives the statement's variables, and may hold roots. \
For `prove L ? R`, `answer >=` or `answer <=` needs the proof, a witness where the \
sides are equal and one where they are not; \
`answer >`, `answer <` and `answer =` need only the proof; `answer none` \
needs only two witnesses, one for each order."""
