// GELU is x * (1 + tanh(u)) / 2, with u = sqrt(2 / pi) * (x + 0.044715 * x^3). That factor of x is
// also the logistic function of 2u, which is cheaper and keeps its precision in the negative tail.
#if defined(TYPE) && TYPE == DOUBLE
#define GELU_LINEAR 1.5957691216057308
#define GELU_CUBIC 0.07135481627260025
#else
#define GELU_LINEAR 1.59576912f
#define GELU_CUBIC 0.0713548163f
#endif

#define GELU_GATE(x) (1 / (1 + exp(-(x) * (GELU_LINEAR + GELU_CUBIC * (x) * (x)))))
