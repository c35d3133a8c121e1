* in_phase: written by circuitc for the kit ideal_ring
* Behavioural inverter: -swing*tanh(gain*v) behind its output resistance, in Norton form.
.subckt inverter out in ground
Bout out ground I = (v(out,ground) + 1e0*tanh(1e1*v(in,ground)))/1e3
.ends inverter
* Ideal unity-gain buffer.
.subckt buffer out in ground
Eout out ground in ground 1
.ends buffer

.subckt in_phase vss clk_0 in_1 in_2 ref out_0 out_1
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
X8 out_0 r1_7 vss inverter
C8 out_0 vss 2e-13
X9 r1_2 out_0 vss inverter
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
X15 out_1 r2_7 vss inverter
C15 out_1 vss 2e-13
X16 r2_2 out_1 vss inverter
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
R1 r0_2 vss 2e3
R2 clk_0 vss 2e2
R3 r0_4 vss 2e3
R4 r1_2 vss 2e3
R5 in_1 vss 5.49e2
R6 r1_4 vss 4.94e3
R7 r2_2 vss 4.52e3
R8 in_2 vss 5.54e2
R9 r2_4 vss 2e3
R10 in_1 in_2 3.45e2
R11 r1_4 in_2 3.36e3
R12 r2_2 in_1 3.59e3
.ends in_phase
