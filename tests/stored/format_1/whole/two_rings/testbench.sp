* Test bench for in_phase: prints each output's phase against the reference, in radians
.include netlist.sp
* Each test row has a copy of the circuit, which powers up in a random state of its own.

X_row0 vss clk_0_row0 in_1_row0 in_2_row0 ref_row0 out_0_row0 out_1_row0 in_phase
Iin_1_row0 0 in_1_row0 sin(0 1.4955e-3 6.5512e8 0 0 0.000000)
Iin_2_row0 0 in_2_row0 sin(0 1.5e-6 6.5512e8 0 0 145.454545)
Iclk_0_row0 0 clk_0_row0 sin(0 7.5e-4 6.5512e8 0 0 -12.000000)
.save v(ref_row0)
.save v(out_0_row0)
.save v(out_1_row0)
.ic v(ref_row0)=0.274
.ic v(out_0_row0)=0.438
.ic v(out_1_row0)=0.738
.ic v(x_row0.r0_7)=-0.702
.ic v(x_row0.r0_2)=0.726
.ic v(clk_0_row0)=-0.730
.ic v(x_row0.r0_4)=-0.832
.ic v(x_row0.r0_5)=-0.403
.ic v(x_row0.r0_6)=0.515
.ic v(x_row0.r1_7)=-0.000
.ic v(x_row0.r1_2)=-0.751
.ic v(in_1_row0)=-0.187
.ic v(x_row0.r1_4)=-0.238
.ic v(x_row0.r1_5)=0.336
.ic v(x_row0.r1_6)=0.047
.ic v(x_row0.r2_7)=0.129
.ic v(x_row0.r2_2)=-0.634
.ic v(in_2_row0)=0.755
.ic v(x_row0.r2_4)=-0.722
.ic v(x_row0.r2_5)=0.141
.ic v(x_row0.r2_6)=0.138

X_row6 vss clk_0_row6 in_1_row6 in_2_row6 ref_row6 out_0_row6 out_1_row6 in_phase
Iin_1_row6 0 in_1_row6 sin(0 1.4955e-3 6.5512e8 0 0 0.000000)
Iin_2_row6 0 in_2_row6 sin(0 1.5e-6 6.5512e8 0 0 94.545455)
Iclk_0_row6 0 clk_0_row6 sin(0 7.5e-4 6.5512e8 0 0 -12.000000)
.save v(ref_row6)
.save v(out_0_row6)
.save v(out_1_row6)
.ic v(ref_row6)=0.213
.ic v(out_0_row6)=0.683
.ic v(out_1_row6)=0.422
.ic v(x_row6.r0_7)=0.604
.ic v(x_row6.r0_2)=0.341
.ic v(clk_0_row6)=0.868
.ic v(x_row6.r0_4)=-0.328
.ic v(x_row6.r0_5)=0.258
.ic v(x_row6.r0_6)=0.422
.ic v(x_row6.r1_7)=-0.824
.ic v(x_row6.r1_2)=-0.423
.ic v(in_1_row6)=-0.980
.ic v(x_row6.r1_4)=-0.460
.ic v(x_row6.r1_5)=-0.718
.ic v(x_row6.r1_6)=0.957
.ic v(x_row6.r2_7)=-0.649
.ic v(x_row6.r2_2)=0.310
.ic v(in_2_row6)=0.593
.ic v(x_row6.r2_4)=0.959
.ic v(x_row6.r2_5)=-0.153
.ic v(x_row6.r2_6)=-0.658

X_row13 vss clk_0_row13 in_1_row13 in_2_row13 ref_row13 out_0_row13 out_1_row13 in_phase
Iin_1_row13 0 in_1_row13 sin(0 1.4955e-3 6.5512e8 0 0 180.000000)
Iin_2_row13 0 in_2_row13 sin(0 1.5e-6 6.5512e8 0 0 120.000000)
Iclk_0_row13 0 clk_0_row13 sin(0 7.5e-4 6.5512e8 0 0 -12.000000)
.save v(ref_row13)
.save v(out_0_row13)
.save v(out_1_row13)
.ic v(ref_row13)=-0.933
.ic v(out_0_row13)=-0.517
.ic v(out_1_row13)=0.616
.ic v(x_row13.r0_7)=0.464
.ic v(x_row13.r0_2)=0.301
.ic v(clk_0_row13)=0.781
.ic v(x_row13.r0_4)=-0.603
.ic v(x_row13.r0_5)=0.990
.ic v(x_row13.r0_6)=0.727
.ic v(x_row13.r1_7)=-0.745
.ic v(x_row13.r1_2)=0.188
.ic v(in_1_row13)=-0.746
.ic v(x_row13.r1_4)=-0.635
.ic v(x_row13.r1_5)=0.157
.ic v(x_row13.r1_6)=0.204
.ic v(x_row13.r2_7)=-0.952
.ic v(x_row13.r2_2)=0.562
.ic v(in_2_row13)=-0.999
.ic v(x_row13.r2_4)=0.403
.ic v(x_row13.r2_5)=0.167
.ic v(x_row13.r2_6)=-0.440

Vvss vss 0 0e0
* A lock-in: the last 4 periods, tapered over the first and the last of them.
.param f=6.5512e8
B_taper _taper 0 V = sin(pi/2*max(0, min(1, min(time*f - 60, 64 - time*f))))
B_cos _cos 0 V = v(_taper)*v(_taper)*cos(2*pi*f*time)
B_sin _sin 0 V = v(_taper)*v(_taper)*sin(2*pi*f*time)
.save v(_cos) v(_sin)

.control
tran 1.192529613e-11 9.769202589e-8 9.158627427e-8 1.192529613e-11 uic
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
let inphase = integ(v(ref_row6)*v(_cos))
let across = integ(v(ref_row6)*v(_sin))
let reference = (inphase[last] - j(across[last]))*6.5512e8
let inphase = integ(v(out_0_row6)*v(_cos))
let across = integ(v(out_0_row6)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_0_row6 = ph(phasor/reference)
print phase_out_0_row6
let inphase = integ(v(out_1_row6)*v(_cos))
let across = integ(v(out_1_row6)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_1_row6 = ph(phasor/reference)
print phase_out_1_row6
let inphase = integ(v(ref_row13)*v(_cos))
let across = integ(v(ref_row13)*v(_sin))
let reference = (inphase[last] - j(across[last]))*6.5512e8
let inphase = integ(v(out_0_row13)*v(_cos))
let across = integ(v(out_0_row13)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_0_row13 = ph(phasor/reference)
print phase_out_0_row13
let inphase = integ(v(out_1_row13)*v(_cos))
let across = integ(v(out_1_row13)*v(_sin))
let phasor = (inphase[last] - j(across[last]))*6.5512e8
let phase_out_1_row13 = ph(phasor/reference)
print phase_out_1_row13
quit
.endc
.end
