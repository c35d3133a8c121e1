* Test bench for stored: prints the output volts for 20 test rows
.include netlist.sp
* The solver's default tolerances are wider than the sensing margin needs.
.options reltol=1e-6 vntol=1e-7 abstol=1e-14 itl1=1000 itl2=500

Xdut in_sepal_width_cm in_petal_length_cm in_petal_width_cm out_setosa out_versicolor vdd vss stored
Vvdd vdd 0 1e0
Vvss vss 0 0e0
Rmeter_out_setosa out_setosa 0 1e7
Rmeter_out_versicolor out_versicolor 0 1e7

* The voltage of node `_row` is the row number, and each sensor looks its value up.
Vsweep _row 0 0
Bin_sepal_width_cm in_sepal_width_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0.39795086, 1, 0.391502312, 2, 0.395801344, 3, 0.417296501, 4, 0.404399407, 5, 0.39795086, 6, 0.395801344, 7, 0.400100375
+ , 8, 0.391502312, 9, 0.404399407, 10, 0.393651828, 11, 0.385053765, 12, 0.365708123, 13, 0.370007155, 14, 0.387203281, 15, 0.378605218
+ , 16, 0.376455702, 17, 0.387203281, 18, 0.387203281, 19, 0.382904249
+ )
Bin_petal_length_cm in_petal_length_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0, 1, 0, 2, 0, 3, 0, 4, 0.0096256939, 5, 0, 6, 0, 7, 0
+ , 8, 0, 9, 0.081230639, 10, 1, 11, 1, 12, 0.654070199, 13, 0.833082562, 14, 0.976292452, 15, 0.654070199
+ , 16, 0.833082562, 17, 1, 18, 0.904687507, 19, 0.868885035
+ )
Bin_petal_width_cm in_petal_width_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0.507579128, 1, 0.507579128, 2, 0.507579128, 3, 0.424467576, 4, 0.466023352, 5, 0.507579128, 6, 0.507579128, 7, 0.549134904
+ , 8, 0.507579128, 9, 0.424467576, 10, 0, 11, 0.0504655903, 12, 0.175132919, 13, 0.175132919, 14, 0.00890981418, 15, 0.175132919
+ , 16, 0.0504655903, 17, 0.00890981418, 18, 0.0920213665, 19, 0.0504655903
+ )

.control
set nobreak numdgt=9 width=80
dc Vsweep 0 19 1
print col v(out_setosa) v(out_versicolor)
quit
.endc
.end
