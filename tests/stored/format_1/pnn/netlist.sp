* stored: written by circuitc for the kit egt
* Electrolyte-gated transistor. The softplus is written so that it cannot overflow.
.subckt egt d g s w=3e-5 l=1e-5 vth=1.51e-1 soft=7.58e-3
.func turnon(u) {pow(max(u, 0) + soft*ln(1 + exp(-min(abs(u)/soft, 20))), 1.83e0)}
Bid d s I = w/l*(4.55e-5*(turnon(v(g,s) - vth) - turnon(v(g,s) - vth - 4.94e-1*v(d,s))) + 3e-10*v(d,s))
Cgs g s {w*l*8.06e-1}
.ends egt

.subckt stored in_sepal_width_cm in_petal_length_cm in_petal_width_cm out_setosa out_versicolor vdd vss
R1 vdd n1_1 8.41666667e4
R2 nn1_1_1_s vss 5e3
X1 n1_1 in_sepal_width_cm nn1_1_1_s egt w=1e-3 l=3.81e-4
R3 vdd n1_3 8.58333333e4
R4 nn1_3_1_s vss 5e3
X2 n1_3 in_petal_width_cm nn1_3_1_s egt w=1e-3 l=3.44e-4
R5 in_petal_length_cm z1_1 7.16e5
R6 n1_1 z1_1 9.7225e5
R7 n1_3 z1_1 6.235e5
R8 vss z1_1 5.2975e5
R9 in_sepal_width_cm z1_2 2.1005e6
R10 in_petal_length_cm z1_2 9.26e5
R11 in_petal_width_cm z1_2 3.175e5
R12 vdd z1_2 7.01e5
R13 vss z1_2 5.0725e5
R14 vdd h1_1 2.125e5
X3 h1_1 z1_1 vss egt w=1.8e-4 l=4.4e-5
R15 vdd h1_2 6.6875e4
R16 ah1_2_1_s vss 1.08333333e4
X4 h1_2 z1_2 ah1_2_1_s egt w=8e-5 l=1.15e-4
R17 vdd n2_1 1.7625e5
X5 n2_1 h1_1 vss egt w=9e-4 l=1.81e-4
R18 vdd n2_2 2.91666667e4
R19 nn2_2_1_s vss 1.54411765e4
X6 n2_2 h1_2 nn2_2_1_s egt w=4.6e-4 l=5e-4
R20 h1_2 out_setosa 1.176e6
R21 n2_1 out_setosa 4.96e5
R22 h1_1 out_versicolor 2.675e5
R23 n2_2 out_versicolor 9.735e5
R24 vdd out_versicolor 2.7e5
.ends stored
