// The ring's self-test on eight LEDs.
//
//   0 to 5  count operations, so they blink while the ring runs
//   6       out of reset, with no error
//   7       a checker has found an error
module board (
    input  wire       clock_12mhz,
    input  wire       button_n,
    output wire [7:0] led_n
);
    wire clock, locked;
    pll pll (.clkin(clock_12mhz), .clkout0(clock), .locked(locked));

    // The first two stages bring the button and the lock into this clock's domain.
    reg [3:0] released = 4'b0;
    reg reset = 1'b1;
    always @(posedge clock) begin
        released <= {released[2:0], locked && button_n};
        reset <= released[3:1] != 3'b111;
    end

    wire [31:0] completed, errors;
    uncore_ring_soak soak (
        .clock(clock),
        .reset(reset),
        .completed(completed),
        .errors(errors),
        .signature()
    );

    reg failed = 1'b0;
    always @(posedge clock) failed <= !reset && (failed || errors != 0);

    assign led_n = ~{failed, !reset && !failed, completed[26:21]};
endmodule
