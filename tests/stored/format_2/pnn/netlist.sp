* stored: written by circuitc for the kit kit
* Electrolyte-gated transistor. The softplus is written so that it cannot overflow.
.subckt egt d g s w=3e-5 l=1e-5 vth=1.51e-1 soft=7.58e-3
.func turnon(u) {pow(max(u, 0) + soft*ln(1 + exp(-min(abs(u)/soft, 20))), 1.83e0)}
Bid d s I = w/l*(4.55e-5*(turnon(v(g,s) - vth) - turnon(v(g,s) - vth - 4.94e-1*v(d,s))) + 3e-10*v(d,s))
Cgs g s {w*l*8.06e-1}
.ends egt

.subckt stored in_sepal_width_cm in_petal_length_cm in_petal_width_cm out_setosa out_versicolor vdd vss
R1 vdd n1_3 1.775e5
X1 n1_3 in_petal_width_cm vss egt w=3.6e-4 l=8.2e-5
R2 in_sepal_width_cm z1_1 3.31e6
R3 in_petal_length_cm z1_1 7.26e5
R4 vss z1_1 1.37975e6
R5 in_sepal_width_cm z1_2 3.30375e6
R6 in_petal_length_cm z1_2 9.2225e5
R7 n1_3 z1_2 1.2785e6
R8 vss z1_2 1.25725e6
R9 vdd h1_1 2.325e5
X2 h1_1 z1_1 vss egt w=4e-5 l=1e-5
R10 vdd h1_2 2.1125e5
X3 h1_2 z1_2 vss egt w=4e-5 l=1.1e-5
R11 vdd n2_1 1.075e5
R12 c32_s vss 1.45833333e4
X4 n2_1 h1_1 c32_s egt w=1e-4 l=1.27e-4
R13 vdd n2_2 1.216666667e5
R14 c35_s vss 5.1530612e3
X5 n2_2 h1_2 c35_s egt w=2.4e-4 l=9.3e-5
R15 h1_1 out_setosa 2.89675e6
R16 h1_2 out_setosa 4.335e5
R17 n2_1 out_versicolor 1.001e6
R18 n2_2 out_versicolor 1.625e5
.ends stored
