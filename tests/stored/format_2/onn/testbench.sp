* Test bench for onn: prints each output's phase against the reference, in radians
.include netlist.sp
* At the default tolerance, the error left in each step moves a phase by degrees.
.options reltol=1e-4
* Each test row has a copy of the circuit, which powers up in the state that vectors.csv ran from.

X_row0 clk_0_row0 in_1_row0 in_2_row0 in_3_row0 in_4_row0 clk_5_row0 in_6_row0 in_7_row0 in_8_row0 clk_10_row0 ref_row0 out_0_row0 out_1_row0 vss onn
Iin_1_row0 0 in_1_row0 sin(0 9.36e-4 6.5512e8 0 0 42.890625)
Iin_2_row0 0 in_2_row0 sin(0 1.071e-3 6.5512e8 0 0 207.421875)
Iin_3_row0 0 in_3_row0 sin(0 3.18e-4 6.5512e8 0 0 54.843750)
Iin_4_row0 0 in_4_row0 sin(0 1.5e-3 6.5512e8 0 0 276.328125)
Iin_6_row0 0 in_6_row0 sin(0 7.62e-4 6.5512e8 0 0 42.890625)
Iin_7_row0 0 in_7_row0 sin(0 6.615e-4 6.5512e8 0 0 207.421875)
Iin_8_row0 0 in_8_row0 sin(0 2.985e-4 6.5512e8 0 0 54.843750)
Iclk_0_row0 0 clk_0_row0 sin(0 4.5e-4 6.5512e8 0 0 -77.800000)
Iclk_5_row0 0 clk_5_row0 sin(0 5.115e-4 6.5512e8 0 0 15.100000)
Iclk_10_row0 0 clk_10_row0 sin(0 3.195e-4 6.5512e8 0 0 88.900000)
.save v(ref_row0)
.save v(out_0_row0)
.save v(out_1_row0)
.ic v(ref_row0)=0.274
.ic v(out_0_row0)=0.257
.ic v(out_1_row0)=-0.062
.ic v(x_row0.r0_7)=-0.702
.ic v(x_row0.r0_2)=0.726
.ic v(clk_0_row0)=-0.730
.ic v(x_row0.r0_4)=-0.832
.ic v(x_row0.r0_5)=-0.403
.ic v(x_row0.r0_6)=0.515
.ic v(x_row0.r1_7)=-0.000
.ic v(x_row0.r1_1)=0.438
.ic v(x_row0.r1_2)=-0.751
.ic v(in_1_row0)=-0.187
.ic v(x_row0.r1_4)=-0.238
.ic v(x_row0.r1_5)=0.336
.ic v(x_row0.r1_6)=0.047
.ic v(x_row0.r2_7)=0.129
.ic v(x_row0.r2_1)=0.738
.ic v(x_row0.r2_2)=-0.634
.ic v(in_2_row0)=0.755
.ic v(x_row0.r2_4)=-0.722
.ic v(x_row0.r2_5)=0.141
.ic v(x_row0.r2_6)=0.138
.ic v(x_row0.r3_7)=0.388
.ic v(x_row0.r3_1)=0.578
.ic v(x_row0.r3_2)=0.180
.ic v(in_3_row0)=0.951
.ic v(x_row0.r3_4)=0.704
.ic v(x_row0.r3_5)=-0.596
.ic v(x_row0.r3_6)=0.556
.ic v(x_row0.r4_7)=0.445
.ic v(x_row0.r4_1)=-0.483
.ic v(x_row0.r4_2)=0.578
.ic v(in_4_row0)=-0.278
.ic v(x_row0.r4_4)=0.132
.ic v(x_row0.r4_5)=0.665
.ic v(x_row0.r4_6)=0.434
.ic v(x_row0.r5_7)=-0.849
.ic v(x_row0.r5_2)=0.854
.ic v(clk_5_row0)=0.791
.ic v(x_row0.r5_4)=-0.987
.ic v(x_row0.r5_5)=0.500
.ic v(x_row0.r5_6)=-0.766
.ic v(x_row0.r6_7)=0.549
.ic v(x_row0.r6_1)=0.900
.ic v(x_row0.r6_2)=0.781
.ic v(in_6_row0)=-0.002
.ic v(x_row0.r6_4)=-0.751
.ic v(x_row0.r6_5)=0.975
.ic v(x_row0.r6_6)=0.515
.ic v(x_row0.r7_7)=0.426
.ic v(x_row0.r7_1)=-0.459
.ic v(x_row0.r7_2)=0.717
.ic v(in_7_row0)=-0.189
.ic v(x_row0.r7_4)=-0.547
.ic v(x_row0.r7_5)=-0.009
.ic v(x_row0.r7_6)=0.772
.ic v(x_row0.r8_7)=0.120
.ic v(x_row0.r8_1)=-0.641
.ic v(x_row0.r8_2)=0.818
.ic v(in_8_row0)=-0.225
.ic v(x_row0.r8_4)=0.711
.ic v(x_row0.r8_5)=0.484
.ic v(x_row0.r8_6)=0.311
.ic v(x_row0.r9_7)=0.602
.ic v(x_row0.r9_1)=-0.901
.ic v(x_row0.r9_2)=-0.164
.ic v(x_row0.r9_3)=-0.918
.ic v(x_row0.r9_4)=-0.469
.ic v(x_row0.r9_5)=0.632
.ic v(x_row0.r9_6)=-0.091
.ic v(x_row0.r10_7)=-0.338
.ic v(x_row0.r10_2)=0.207
.ic v(clk_10_row0)=0.094
.ic v(x_row0.r10_4)=-0.316
.ic v(x_row0.r10_5)=0.694
.ic v(x_row0.r10_6)=-0.385

Vvss vss 0 0e0
* A lock-in: the last 4 periods, tapered over the first and the last of them.
.param f=6.5512e8
B_taper _taper 0 V = sin(pi/2*max(0, min(1, min(time*f - 101, 105 - time*f))))
B_cos _cos 0 V = v(_taper)*v(_taper)*cos(2*pi*f*time)
B_sin _sin 0 V = v(_taper)*v(_taper)*sin(2*pi*f*time)
.save v(_cos) v(_sin)

.control
tran 5.962648064e-12 1.6027598e-7 1.541702284e-7 5.962648064e-12 uic
let last = length(time) - 1
let periods = time[last]*6.5512e8
print periods
let inphase = integ(v(ref_row0)*v(_cos))
let across = integ(v(ref_row0)*v(_sin))
let reference = (inphase[last] - j(across[last]))*6.5512e8
let inphase = integ(v(out_0_row0)*v(_cos))
let across = integ(v(out_0_row0)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_0_row0 = ph(phasor/reference)
print phase_out_0_row0
let inphase = integ(v(out_1_row0)*v(_cos))
let across = integ(v(out_1_row0)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_1_row0 = ph(phasor/reference)
print phase_out_1_row0
quit
.endc
.end
