* Test bench for iris: prints the output volts for 30 test rows
.include netlist.sp
* The solver's default tolerances are wider than the sensing margin needs.
.options reltol=1e-6 vntol=1e-7 abstol=1e-14 itl1=1000 itl2=500

Xdut in_sepal_length_cm in_sepal_width_cm in_petal_length_cm in_petal_width_cm out_setosa out_versicolor out_virginica vdd vss iris
Vvdd vdd 0 1e0
Vvss vss 0 0e0
Rmeter_out_setosa out_setosa 0 1e7
Rmeter_out_versicolor out_versicolor 0 1e7
Rmeter_out_virginica out_virginica 0 1e7

* The voltage of node `_row` is the row number, and each sensor looks its value up.
Vsweep _row 0 0
Bin_sepal_length_cm in_sepal_length_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0, 1, 0.414057188, 2, 0.414057188, 3, 0.219694826, 4, 0.316876007, 5, 0.171104236, 6, 0.462647779, 7, 0
+ , 8, 0.219694826, 9, 0.365466598, 10, 1, 11, 0.802781912, 12, 0.899963092, 13, 0.414057188, 14, 0.511238369, 15, 0.462647779
+ , 16, 0.60841955, 17, 0.219694826, 18, 0.802781912, 19, 0.559828959, 20, 1, 21, 1, 22, 0.899963092, 23, 0.754191321
+ , 24, 0.851372502, 25, 1, 26, 1, 27, 1, 28, 0.948553683, 29, 0.802781912
+ )
Bin_sepal_width_cm in_sepal_width_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0.168933053, 1, 0.797098275, 2, 0.561536317, 3, 0.247453706, 4, 0.640056969, 5, 0.325974359, 6, 0.640056969, 7, 0.247453706
+ , 8, 0.640056969, 9, 0.797098275, 10, 0.404495011, 11, 0, 12, 0.168933053, 13, 0.247453706, 14, 0.247453706, 15, 0
+ , 16, 0, 17, 0, 18, 0.168933053, 19, 0.0904124007, 20, 0.0904124007, 21, 0.875618927, 22, 0.0904124007, 23, 0
+ , 24, 0.561536317, 25, 0.325974359, 26, 0.325974359, 27, 0.247453706, 28, 0.247453706, 29, 0.561536317
+ )
Bin_petal_length_cm in_petal_length_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0
+ , 8, 0, 9, 0, 10, 0.612860762, 11, 0.56492215, 12, 0.516983539, 13, 0.56492215, 14, 0.469044928, 15, 0.540952845
+ , 16, 0.445075622, 17, 0.277290482, 18, 0.516983539, 19, 0.469044928, 20, 1, 21, 1, 22, 0.828584513, 23, 0.828584513
+ , 24, 0.828584513, 25, 0.780645901, 26, 0.828584513, 27, 0.73270729, 28, 0.73270729, 29, 0.780645901
+ )
Bin_petal_width_cm in_petal_width_cm 0 V = pwl(v(_row), -1, 0
+ , 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0
+ , 8, 0, 9, 0, 10, 0.118451015, 11, 0.211822797, 12, 0.0250792339, 13, 0.211822797, 14, 0.0250792339, 15, 0
+ , 16, 0, 17, 0, 18, 0.0250792339, 19, 0.0250792339, 20, 0.678681704, 21, 0.678681704, 22, 0.865425266, 23, 0.118451015
+ , 24, 1, 25, 0.772053485, 26, 1, 27, 0.958797048, 28, 0.678681704, 29, 0.958797048
+ )

.control
set nobreak numdgt=9 width=100
dc Vsweep 0 29 1
print col v(out_setosa) v(out_versicolor) v(out_virginica)
quit
.endc
.end
