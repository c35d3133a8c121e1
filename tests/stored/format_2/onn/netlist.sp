* onn: written by circuitc for the kit ideal_ring
* Behavioural inverter: -swing*tanh(gain*v) behind its output resistance, in Norton form.
.subckt inverter out in ground
Bout out ground I = (v(out,ground) + 1e0*tanh(1e1*v(in,ground)))/1e3
.ends inverter
* Ideal unity-gain buffer.
.subckt buffer out in ground
Eout out ground in ground 1
.ends buffer

.subckt onn clk_0 in_1 in_2 in_3 in_4 clk_5 in_6 in_7 in_8 clk_10 ref out_0 out_1 vss
X1 ref r0_7 vss inverter
C1 ref vss 2e-13
X2 r0_2 ref vss inverter
C2 r0_2 vss 2e-13
X3 clk_0 r0_2 vss inverter
C3 clk_0 vss 2e-13
X4 r0_4 clk_0 vss inverter
C4 r0_4 vss 2e-13
X5 r0_5 r0_4 vss inverter
C5 r0_5 vss 2e-13
X6 r0_6 r0_5 vss inverter
C6 r0_6 vss 2e-13
X7 r0_7 r0_6 vss inverter
C7 r0_7 vss 2e-13
X8 r1_1 r1_7 vss inverter
C8 r1_1 vss 2e-13
X9 r1_2 r1_1 vss inverter
C9 r1_2 vss 2e-13
X10 in_1 r1_2 vss inverter
C10 in_1 vss 2e-13
X11 r1_4 in_1 vss inverter
C11 r1_4 vss 2e-13
X12 r1_5 r1_4 vss inverter
C12 r1_5 vss 2e-13
X13 r1_6 r1_5 vss inverter
C13 r1_6 vss 2e-13
X14 r1_7 r1_6 vss inverter
C14 r1_7 vss 2e-13
X15 r2_1 r2_7 vss inverter
C15 r2_1 vss 2e-13
X16 r2_2 r2_1 vss inverter
C16 r2_2 vss 2e-13
X17 in_2 r2_2 vss inverter
C17 in_2 vss 2e-13
X18 r2_4 in_2 vss inverter
C18 r2_4 vss 2e-13
X19 r2_5 r2_4 vss inverter
C19 r2_5 vss 2e-13
X20 r2_6 r2_5 vss inverter
C20 r2_6 vss 2e-13
X21 r2_7 r2_6 vss inverter
C21 r2_7 vss 2e-13
X22 r3_1 r3_7 vss inverter
C22 r3_1 vss 2e-13
X23 r3_2 r3_1 vss inverter
C23 r3_2 vss 2e-13
X24 in_3 r3_2 vss inverter
C24 in_3 vss 2e-13
X25 r3_4 in_3 vss inverter
C25 r3_4 vss 2e-13
X26 r3_5 r3_4 vss inverter
C26 r3_5 vss 2e-13
X27 r3_6 r3_5 vss inverter
C27 r3_6 vss 2e-13
X28 r3_7 r3_6 vss inverter
C28 r3_7 vss 2e-13
X29 r4_1 r4_7 vss inverter
C29 r4_1 vss 2e-13
X30 r4_2 r4_1 vss inverter
C30 r4_2 vss 2e-13
X31 in_4 r4_2 vss inverter
C31 in_4 vss 2e-13
X32 r4_4 in_4 vss inverter
C32 r4_4 vss 2e-13
X33 r4_5 r4_4 vss inverter
C33 r4_5 vss 2e-13
X34 r4_6 r4_5 vss inverter
C34 r4_6 vss 2e-13
X35 r4_7 r4_6 vss inverter
C35 r4_7 vss 2e-13
X36 out_0 r5_7 vss inverter
C36 out_0 vss 2e-13
X37 r5_2 out_0 vss inverter
C37 r5_2 vss 2e-13
X38 clk_5 r5_2 vss inverter
C38 clk_5 vss 2e-13
X39 r5_4 clk_5 vss inverter
C39 r5_4 vss 2e-13
X40 r5_5 r5_4 vss inverter
C40 r5_5 vss 2e-13
X41 r5_6 r5_5 vss inverter
C41 r5_6 vss 2e-13
X42 r5_7 r5_6 vss inverter
C42 r5_7 vss 2e-13
X43 r6_1 r6_7 vss inverter
C43 r6_1 vss 2e-13
X44 r6_2 r6_1 vss inverter
C44 r6_2 vss 2e-13
X45 in_6 r6_2 vss inverter
C45 in_6 vss 2e-13
X46 r6_4 in_6 vss inverter
C46 r6_4 vss 2e-13
X47 r6_5 r6_4 vss inverter
C47 r6_5 vss 2e-13
X48 r6_6 r6_5 vss inverter
C48 r6_6 vss 2e-13
X49 r6_7 r6_6 vss inverter
C49 r6_7 vss 2e-13
X50 r7_1 r7_7 vss inverter
C50 r7_1 vss 2e-13
X51 r7_2 r7_1 vss inverter
C51 r7_2 vss 2e-13
X52 in_7 r7_2 vss inverter
C52 in_7 vss 2e-13
X53 r7_4 in_7 vss inverter
C53 r7_4 vss 2e-13
X54 r7_5 r7_4 vss inverter
C54 r7_5 vss 2e-13
X55 r7_6 r7_5 vss inverter
C55 r7_6 vss 2e-13
X56 r7_7 r7_6 vss inverter
C56 r7_7 vss 2e-13
X57 r8_1 r8_7 vss inverter
C57 r8_1 vss 2e-13
X58 r8_2 r8_1 vss inverter
C58 r8_2 vss 2e-13
X59 in_8 r8_2 vss inverter
C59 in_8 vss 2e-13
X60 r8_4 in_8 vss inverter
C60 r8_4 vss 2e-13
X61 r8_5 r8_4 vss inverter
C61 r8_5 vss 2e-13
X62 r8_6 r8_5 vss inverter
C62 r8_6 vss 2e-13
X63 r8_7 r8_6 vss inverter
C63 r8_7 vss 2e-13
X64 r9_1 r9_7 vss inverter
C64 r9_1 vss 2e-13
X65 r9_2 r9_1 vss inverter
C65 r9_2 vss 2e-13
X66 r9_3 r9_2 vss inverter
C66 r9_3 vss 2e-13
X67 r9_4 r9_3 vss inverter
C67 r9_4 vss 2e-13
X68 r9_5 r9_4 vss inverter
C68 r9_5 vss 2e-13
X69 r9_6 r9_5 vss inverter
C69 r9_6 vss 2e-13
X70 r9_7 r9_6 vss inverter
C70 r9_7 vss 2e-13
X71 out_1 r10_7 vss inverter
C71 out_1 vss 2e-13
X72 r10_2 out_1 vss inverter
C72 r10_2 vss 2e-13
X73 clk_10 r10_2 vss inverter
C73 clk_10 vss 2e-13
X74 r10_4 clk_10 vss inverter
C74 r10_4 vss 2e-13
X75 r10_5 r10_4 vss inverter
C75 r10_5 vss 2e-13
X76 r10_6 r10_5 vss inverter
C76 r10_6 vss 2e-13
X77 r10_7 r10_6 vss inverter
C77 r10_7 vss 2e-13
R1 r0_2 vss 2e3
R2 clk_0 vss 2e2
R3 r0_4 vss 2e3
R4 r1_2 vss 4e4
R5 in_1 vss 2.11e2
R6 r1_4 vss 2.66e3
R7 r2_2 vss 4e4
R8 in_2 vss 2e2
R9 r2_4 vss 3.28e3
R10 r3_2 vss 1.05e4
R11 in_3 vss 2.17e2
R12 r3_4 vss 4.3e3
R13 r4_2 vss 1.02e4
R14 in_4 vss 3.05e2
R15 r4_4 vss 2e3
R16 r5_2 vss 2e3
R17 clk_5 vss 3.56e3
R18 r5_4 vss 2e3
R19 r6_2 vss 2.09e3
R20 in_6 vss 2.09e2
R21 r6_4 vss 7.33e3
R22 r7_2 vss 4e4
R23 in_7 vss 2.18e2
R24 r7_4 vss 4.96e3
R25 r8_2 vss 4e4
R26 in_8 vss 2.12e2
R27 r8_4 vss 4e4
R28 r9_2 vss 4e4
R29 r9_3 vss 2.19e2
R30 r9_4 vss 4e4
R31 r10_2 vss 2e3
R32 clk_10 vss 1.62e3
R33 r10_4 vss 2e3
R34 in_1 clk_5 3.73e3
R35 r1_2 clk_5 2.11e3
R36 r1_4 clk_5 8.09e3
R37 r2_2 clk_5 2.11e3
R38 r2_4 clk_5 5.12e3
R39 in_3 clk_5 2.62e3
R40 r3_2 clk_5 2.47e3
R41 r3_4 clk_5 3.74e3
R42 in_4 clk_5 5.79e2
R43 r4_2 clk_5 2.49e3
R44 in_6 clk_10 4.65e3
R45 r6_2 clk_10 4.45e4
R46 r6_4 clk_10 2.75e3
R47 in_7 clk_10 2.49e3
R48 r7_2 clk_10 2.11e3
R49 r7_4 clk_10 3.35e3
R50 in_8 clk_10 3.54e3
R51 r8_2 clk_10 2.11e3
R52 r8_4 clk_10 2.11e3
R53 r9_3 clk_10 2.36e3
R54 r9_2 clk_10 2.11e3
R55 r9_4 clk_10 2.11e3
.ends onn
