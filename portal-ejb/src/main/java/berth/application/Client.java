package berth.application;

import jakarta.enterprise.context.RequestScoped;

/** Where the present request comes from. */
@RequestScoped
public class Client {
    private String address = "";

    public String address() {
        return address;
    }

    public void isAt(String newAddress) {
        address = newAddress;
    }
}
