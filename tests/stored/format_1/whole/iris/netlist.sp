* iris: written by circuitc for the kit egt
* Electrolyte-gated transistor. The softplus is written so that it cannot overflow.
.subckt egt d g s w=3e-5 l=1e-5 vth=1.51e-1 soft=7.58e-3
.func turnon(u) {pow(max(u, 0) + soft*ln(1 + exp(-min(abs(u)/soft, 20))), 1.83e0)}
Bid d s I = w/l*(4.55e-5*(turnon(v(g,s) - vth) - turnon(v(g,s) - vth - 4.94e-1*v(d,s))) + 3e-10*v(d,s))
Cgs g s {w*l*8.06e-1}
.ends egt

.subckt iris in_sepal_length_cm in_sepal_width_cm in_petal_length_cm in_petal_width_cm out_setosa out_versicolor out_virginica vdd vss
R1 vdd n1_1 7.9475e5
X1 n1_1 in_sepal_length_cm vss egt w=7.6e-4 l=2.43e-4
R2 vdd n1_2 4.7475e5
X2 n1_2 in_sepal_width_cm vss egt w=7e-4 l=3.5e-4
R3 vdd n1_3 1.175e5
R4 nn1_3_1_s vss 3.125e4
X3 n1_3 in_petal_length_cm nn1_3_1_s egt w=2e-4 l=4.88e-4
R5 vdd n1_4 1.5875e5
R6 nn1_4_1_s vss 1.2625e4
X4 n1_4 in_petal_width_cm nn1_4_1_s egt w=3.8e-4 l=3.61e-4
R7 in_sepal_width_cm z1_1 1.853e6
R8 n1_1 z1_1 1.1635e6
R9 n1_3 z1_1 1.351e6
R10 n1_4 z1_1 1.31225e6
R11 vss z1_1 1.58225e6
R12 in_sepal_length_cm z1_2 2.8405e6
R13 in_petal_length_cm z1_2 1.5e5
R14 in_petal_width_cm z1_2 1.4785e6
R15 n1_2 z1_2 4.7725e5
R16 in_petal_length_cm z1_3 9.085e5
R17 in_petal_width_cm z1_3 8.96e5
R18 n1_1 z1_3 2.843e6
R19 n1_2 z1_3 3.69375e6
R20 vss z1_3 1.6235e6
R21 vdd h1_1 1.5e5
R22 ah1_1_1_s vss 7.890625e3
X5 h1_1 z1_1 ah1_1_1_s egt w=1.6e-4 l=4.7e-5
R23 vdd h1_2 3.1e5
X6 h1_2 z1_2 vss egt w=2.2e-4 l=3.4e-5
R24 vdd h1_3 1.275e5
R25 ah1_3_1_s vss 8.3064516e3
X7 h1_3 z1_3 ah1_3_1_s egt w=1.2e-4 l=6.7e-5
R26 vdd n2_2 6.685e5
X8 n2_2 h1_2 vss egt w=1.8e-4 l=4.6e-5
R27 vdd n2_3 9.58333333e4
R28 nn2_3_1_s vss 8.2258065e3
X9 n2_3 h1_3 nn2_3_1_s egt w=3.2e-4 l=3.4e-4
R29 h1_2 out_setosa 6.36e5
R30 h1_3 out_setosa 2.0505e6
R31 h1_3 out_versicolor 1.191666667e5
R32 n2_2 out_versicolor 1.8375e5
R33 h1_1 out_virginica 6.635e5
R34 n2_2 out_virginica 1.611e6
R35 n2_3 out_virginica 1.13725e6
.ends iris
